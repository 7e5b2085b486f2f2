#pragma once

/// major * 100000 + minor * 100 + patch, as in `BOOST_VERSION`.
#define TICKWHEEL_VERSION 300
