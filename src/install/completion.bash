# Bash completion for stereo. It reads the commands, options and choices from --help.
# shellcheck shell=bash

_stereo() {
    local program=$1 word=$2 previous=$3 commands command=() typed placeholder choices
    commands=$("$program" --help 2>/dev/null | sed -n 's/^  stereo \([a-z]*\) \[options\].*/\1/p')
    for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $'\n'$commands$'\n' == *$'\n'"$typed"$'\n'* ]]; then
            command=("$typed")
            break
        fi
    done
    # Bash makes three words of --option=value.
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    local -A placeholders=()
    while read -r typed placeholder; do
        placeholders[$typed]=$placeholder
    done < <("$program" "${command[@]}" --help 2>/dev/null | grep -oE '^  --[a-z0-9-]+( [^ ]+)?')

    placeholder=${placeholders[$previous]-}
    if [[ $placeholder ]]; then
        choices=$(tr '|' '\n' <<<"$placeholder" | grep -x '[a-z0-9]*')
    elif [[ $word == -* ]]; then
        choices=${!placeholders[*]}
    elif ((COMP_CWORD == 1)); then
        choices=$commands
        mapfile -t COMPREPLY < <(compgen -f -- "$word")
        compopt -o filenames 2>/dev/null
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "${choices-}" -- "${word#=}")
}

# Where there is nothing to offer, file names are completed.
complete -o default -F _stereo stereo
