//! ECMAScript patterns, matched many at once in linear time.
