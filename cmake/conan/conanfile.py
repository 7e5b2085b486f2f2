import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load


class Tickwheel(ConanFile):
    name = "tickwheel"
    description = "A timer service for Asio"
    license = "BSL-1.0"
    package_type = "library"
    settings = "os", "arch", "compiler", "build_type"
    options = {"shared": [True, False], "standalone": [True, False]}
    default_options = {"shared": False, "standalone": False}

    @property
    def _repository(self):
        return Path(self.recipe_folder).parents[1]

    def set_version(self):
        project = load(self, self._repository / "CMakeLists.txt")
        self.version = re.search(r"project\(tickwheel VERSION (\S+)", project).group(1)

    def export_sources(self):
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*"):
            copy(self, pattern, self._repository, self.export_sources_folder,
                 excludes=("build", "cmake/conan"))

    def requirements(self):
        asio = "asio/[>=1.26]" if self.options.standalone else "boost/[>=1.81]"
        self.requires(asio, transitive_headers=True)
        self.requires("fmt/[>=9]", libs=False, visible=False)  # Compiled in, from its headers.

    def validate(self):
        check_min_cppstd(self, 20)

    def layout(self):
        cmake_layout(self)

    def generate(self):
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables["BUILD_TESTING"] = False
        toolchain.cache_variables["TICKWHEEL_STANDALONE"] = bool(self.options.standalone)
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self):
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self):
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")
        CMake(self).install()

    def package_info(self):
        # CMake gets tickwheel's own package. A generated one would make takeover's directory a
        # system one, which need not come before Asio's.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["lib/cmake/tickwheel"]

        self.cpp_info.libs = ["tickwheel"]
        if self.options.standalone:
            self.cpp_info.defines = ["TICKWHEEL_STANDALONE"]
        if self.settings.os == "Windows":
            self.cpp_info.system_libs = ["ws2_32", "mswsock"]
        elif self.settings.os == "Linux":
            self.cpp_info.system_libs = ["dl", "pthread"]
