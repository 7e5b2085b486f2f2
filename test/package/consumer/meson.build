project('consumer', 'c', 'cpp', default_options: ['cpp_std=c++20'])

# A takeover file requires its edition's, so these two use all four.
foreach name : ['tickwheel-takeover', 'tickwheel-standalone-takeover']
  takeover = dependency(name, version: '>= 0.3', method: 'pkg-config')
  sources = ['taken_over.cpp', 'plain.c', takeover.get_variable('order_check')]
  test(name, executable(name, sources, dependencies: takeover))
endforeach
