// Package inventorytest holds a js.Inventory to real engines.
package inventorytest

import (
	_ "embed"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/runners"
)

var update = flag.Bool("update", false, "add what the engines have to the inventory")

//go:embed list.js
var lister string

// language names the builtins that every host has, with an expression for those that are no global.
var language = map[string]string{
	"globalThis": "", "Math": "", "JSON": "", "console": "", "performance": "",
	"Iterator.prototype":       "Object.getPrototypeOf(Object.getPrototypeOf([].keys()))",
	"AsyncIterator.prototype":  "Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype))",
	"Generator.prototype":      "Object.getPrototypeOf(function* () {}.prototype)",
	"AsyncGenerator.prototype": "Object.getPrototypeOf(async function* () {}.prototype)",
}

const languageClasses = `Object Function Symbol Boolean Number String Array Promise Map Set WeakMap WeakSet Date
	Error TypeError RangeError ReferenceError SyntaxError EvalError URIError AggregateError`

// Objects says what an inventory lists besides the language's builtins.
type Objects struct {
	// Classes has the names of global constructors, each listed with its prototype.
	Classes string
	// Others maps the model's name for an object to an expression that gives the real one.
	Others map[string]string
}

// Check fails if the engine has a key that the inventory at path lacks. For an engine
// newer than those that the inventory was taken from, it only logs the keys. With
// -update it adds them. None is ever dropped, since older engines are judged too.
func Check(t *testing.T, path string, runner runners.Runner, objects Objects) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	inventory := parse(strings.Split(string(text), "\n"))
	info := runner.Info()
	heading, version := "# "+info.Name, majorVersion(info.Version)
	newest := 0
	for _, taken := range inventory[heading] {
		newest = max(newest, majorVersion(taken))
	}
	report := t.Errorf
	if *update || newest > 0 && version > newest {
		report = t.Logf
	}
	for name, keys := range list(t, runner, objects) {
		added := slices.DeleteFunc(keys, func(key string) bool { return covers(inventory[name], key) })
		if len(added) > 0 {
			report("%s %s has more of %s than %s, which -update refreshes: %s", info.Name, info.Version, name, path, added)
		}
		inventory[name] = append(inventory[name], added...)
	}
	if *update {
		inventory[heading] = append(inventory[heading], strconv.Itoa(version))
		if err := os.WriteFile(path, format(inventory), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// covers reports whether keys has the given one. Where engines mark a key differently,
// the first to be listed decides.
func covers(keys []string, key string) bool {
	return slices.ContainsFunc(keys, func(other string) bool {
		return strings.TrimRight(other, "!=") == strings.TrimRight(key, "!=")
	})
}

var number = regexp.MustCompile(`\d+`)

func majorVersion(version string) int {
	major, _ := strconv.Atoi(number.FindString(version))
	return major
}

// list asks the engine for the keys of each object.
func list(t *testing.T, runner runners.Runner, objects Objects) map[string][]string {
	t.Helper()
	all := maps.Clone(language)
	maps.Copy(all, objects.Others)
	for class := range strings.FieldsSeq(languageClasses + " " + objects.Classes) {
		all[class], all[class+".prototype"] = "", ""
	}
	var fields strings.Builder
	for name, expression := range all {
		if expression == "" {
			expression = name
		}
		fmt.Fprintf(&fields, "%q: %s,\n", name, expression)
	}
	source := "try { (() => {" + lister + "listKeys({" + fields.String() + "}); })(); } catch (error) { console.log(String(error)); }"
	trace, err := runner.Replay(t.Context(), runners.Script{Source: source})
	if err != nil || len(trace.Lines) != len(all) {
		last := trace.Lines[max(0, len(trace.Lines)-1):]
		t.Fatalf("listed %d of %d objects: %v, ending %v %s, after %.200q", len(trace.Lines), len(all), err, trace.End, trace.Detail, last)
	}
	return parse(trace.Lines)
}

func parse(lines []string) map[string][]string {
	inventory := map[string][]string{}
	for _, line := range lines {
		if name, keys, ok := strings.Cut(line, ":"); ok {
			inventory[name] = strings.Fields(keys)
		}
	}
	return inventory
}

func format(inventory map[string][]string) (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(inventory)) {
		keys := slices.Compact(slices.Sorted(slices.Values(inventory[name])))
		text = fmt.Appendf(text, "%s: %s\n", name, strings.Join(keys, " "))
	}
	return text
}
