cmake_minimum_required(VERSION 3.25)
project(subdirectory LANGUAGES NONE)

add_subdirectory(server)
