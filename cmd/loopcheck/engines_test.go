package main

import (
	"slices"
	"testing"

	"github.com/loopcheck/loopcheck/runners"
)

func TestNamesakesAreToldApart(t *testing.T) {
	build := func(name, version, path string) engine {
		return engine{Runner: renamed{info: runners.Info{Name: name, Version: version}}, path: path}
	}
	var got []string
	for _, e := range distinct([]engine{
		build("goja", "1", ""), build("node", "20", "old"), build("node", "26", ""), build("node", "26", "patched"),
		build("bun", "1", "debug"), build("bun", "1", "release"),
	}) {
		got = append(got, e.Info().Name)
	}
	if want := []string{"goja", "node@20", "node@26", "node@26@patched", "bun@1@debug", "bun@1@release"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
