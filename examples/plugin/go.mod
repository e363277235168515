module example.com/affect-plugin

go 1.26.0

require github.com/affect/affect v0.0.0

replace github.com/affect/affect => ../..
