set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# Unoptimised code is too slow under QEMU. GCC notes that it passed some arguments otherwise before version 10.
set(CMAKE_C_FLAGS_INIT -O1)
set(CMAKE_CXX_FLAGS_INIT "-O1 -Wno-psabi")
