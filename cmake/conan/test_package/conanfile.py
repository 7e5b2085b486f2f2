from pathlib import Path

from conan import ConanFile
from conan.tools.build import can_run
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout


class Consumer(ConanFile):
    """Builds and runs the project on which the CMake package is tested."""

    settings = "os", "arch", "compiler", "build_type"

    def requirements(self):
        self.requires(self.tested_reference_str)

    def layout(self):
        cmake_layout(self)

    def generate(self):
        standalone = self.dependencies["tickwheel"].options.standalone
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables["edition"] = "standalone" if standalone else "boost"
        toolchain.user_presets_path = False
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self):
        cmake = CMake(self)
        cmake.configure(build_script_folder=Path(self.recipe_folder, "../../../test/package/consumer"))
        cmake.build()

    def test(self):
        if can_run(self):
            CMake(self).build(target="check")
