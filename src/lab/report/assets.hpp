// The page's own files, and the charting library, as the build found them.
#pragma once

namespace ducat::lab::report::assets {

extern const char* const markup;
extern const char* const style;
extern const char* const script;
extern const char* const library;
extern const char* const license;  ///< the library's

}  // namespace ducat::lab::report::assets
