package main

// The default of `affect train` registers itself.
import _ "github.com/affect/affect/auto"
