package engines_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

const (
	lowered = "console.log(String(async () => { await 0; }).includes('await 0'));"
	// ordinary must come out right under every recipe.
	ordinary = "(async () => { await new Promise((wake) => setTimeout(wake, 20)); console.log('woke'); })(); console.log('first');"
)

// witnesses holds, for each recipe, a script that prints false only under it.
var witnesses = map[string]string{
	"TypeScript": lowered, "esbuild": lowered, "Babel": lowered, "SWC": lowered,
	"terser":               "console.log(String((longName) => longName).includes('longName'));",
	"core-js":              "console.log(!globalThis['__core-js_shared__'] || require('util').types.isPromise(Promise.resolve()));",
	"zone.js":              "console.log(typeof Zone === 'undefined');",
	"@sinonjs/fake-timers": "const start = Date.now(); setTimeout(() => console.log(Date.now() - start !== 3600000), 3600000);",
}

func TestRecipes(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	modules := filepath.Join(enginetest.Tools(t), "node_modules")
	t.Chdir(t.TempDir())
	if err := os.Symlink(modules, "node_modules"); err != nil {
		t.Fatal(err)
	}
	recipes := strings.Split(string(page), "\n### ")[1:]
	if len(recipes) != len(witnesses) {
		t.Errorf("the page has %d recipes, and the test %d", len(recipes), len(witnesses))
	}
	for _, recipe := range recipes {
		name, _, _ := strings.Cut(recipe, "\n")
		t.Run(name, func(t *testing.T) {
			runner := follow(t, recipe)
			// Some transformers refuse the probe for modules, which must not stop a campaign.
			if has, err := runners.Probe(t.Context(), runner, program.Async|program.Modules); err != nil || !has.Has(program.Async) {
				t.Errorf("the probes found %v, %v", has, err)
			}
			checkAll(t, runner, newSample(t, "witness", witnesses[name], "false"), newSample(t, "ordinary", ordinary, "first\nwoke"))
		})
	}
}

// follow saves a recipe's file, and opens the runner that its command line asks for.
func follow(t *testing.T, recipe string) runners.Runner {
	t.Helper()
	find := func(pattern string) string {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(recipe); match != nil {
			return match[1]
		}
		return ""
	}
	if file := find("[Ss]ave as `(.+?)`"); file != "" {
		if err := os.WriteFile(file, []byte(find("(?s)```js\n(.*?)```")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options := runners.Options{Transform: find(`--transform '(.+?)'`)}
	if file := find(`--prelude (\S+)`); file != "" {
		prelude, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		options.Prelude = string(prelude)
	}
	return enginetest.OpenWith(t, find(`--engine (\S+)`), options)
}
