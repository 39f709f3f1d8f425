# Compiles the networks' weights into a target.
set(STEREO_NETWORK_DIR ${CMAKE_CURRENT_LIST_DIR})
function(stereo_embed_weights target)
  set(weights ${STEREO_NETWORK_DIR}/weights.bin)
  set(embed ${STEREO_NETWORK_DIR}/embed.cmake)
  add_custom_command(OUTPUT weights.c DEPENDS ${weights} ${embed}
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${weights} -DOUTPUT=weights.c -P ${embed} VERBATIM)
  target_sources(${target} PRIVATE weights.c)
endfunction()
