# Sets cpu_sources: the CPU back end, with the kernels of each instruction set that the compiler's
# target may have. Only those files get its flags, so that one binary runs on every such processor.
include(CheckSymbolExists)
set(cpu ${CMAKE_CURRENT_LIST_DIR})
file(GLOB cpu_sources CONFIGURE_DEPENDS ${cpu}/*.c)

# The kernels count on loop vectorisation, which a packager's -O2 leaves mostly off. With
# sanitizers, optimising them takes minutes. A fuzzer needs no coverage of them.
set(tuning -ftree-vectorize)
if(STEREO_SANITIZE MATCHES fuzzer)
  set(tuning -O0 -g1 -fno-sanitize=fuzzer-no-link)
elseif(STEREO_SANITIZE)
  set(tuning -O1 -g1)
endif()
macro(stereo_add_kernels file)
  list(APPEND cpu_sources ${cpu}/${file})
  set_property(SOURCE ${cpu}/${file} PROPERTY COMPILE_OPTIONS ${tuning} ${ARGN})
endmacro()

# Asks the compiler: CMAKE_SYSTEM_PROCESSOR names the kernel's architecture, which on many boards
# is not the programs'.
check_symbol_exists(__x86_64__ "" STEREO_X86)
check_symbol_exists(__AARCH64EL__ "" STEREO_AARCH64)
check_symbol_exists(__ARM_PCS_VFP "" STEREO_ARM)

stereo_add_kernels(portable.c)
if(STEREO_X86)
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt -mprfchw)
  stereo_add_kernels(x86/avx2.c ${avx2})
  stereo_add_kernels(x86/avx512.c ${avx2} -mavx512bw -mavx512vl -mavx512bitalg -mavx512vnni)
  set(family STEREO_X86)
elseif(STEREO_AARCH64)
  stereo_add_kernels(arm/neon.c)
  set(family STEREO_AARCH64)
elseif(STEREO_ARM)
  stereo_add_kernels(arm/neon.c -march=armv7-a -mfpu=neon)
  set(family STEREO_ARM)
endif()
set_property(SOURCE ${cpu}/kernels.c PROPERTY COMPILE_DEFINITIONS ${family})
