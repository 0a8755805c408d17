module github.com/loopcheck/loopcheck/docs/examples/sobek

go 1.26.0

// The example tests the checkout that it is in. Your own module needs no such line.
replace github.com/loopcheck/loopcheck => ../../..

require (
	github.com/grafana/sobek v0.0.0-20261210140523-c6722e49b5a5
	github.com/loopcheck/loopcheck v0.0.0-00010101000000-000000000000
)

require (
	github.com/bits-and-blooms/bitset v1.30.3 // indirect
	github.com/dlclark/regexp2/v2 v2.13.2 // indirect
	github.com/dop251/goja v0.0.0-20261118204651-8dfece3d1e1d // indirect
	github.com/go-sourcemap/sourcemap v2.1.4+incompatible // indirect
	github.com/google/pprof v0.0.0-20240727154555-813a5fbdbec8 // indirect
	github.com/rogpeppe/go-internal v1.16.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
	pgregory.net/rapid v1.3.0 // indirect
)
