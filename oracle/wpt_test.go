package oracle_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

var wptPatterns = []string{
	"html/webappapis/timers/*", "html/webappapis/microtask-queuing/*", "html/webappapis/scripting/event-loops/*",
	"html/webappapis/scripting/processing-model-2/unhandled-promise-rejections/*",
	"dom/events/*", "dom/abort/*", "dom/nodes/MutationObserver-*",
	"webmessaging/*", "webmessaging/message-channels/*", "webmessaging/with*/*", "fetch/api/abort/*",
}

var (
	wptFile = regexp.MustCompile(`\.(html?|any\.js|window\.js)$`)
	// needsMore finds the files that need WPT's server, a user, or a standard that is not settled.
	needsMore = regexp.MustCompile(`\.sub\.|-manual\.|tentative`)
	// needsOthers finds the subtests on nodes that page does not build, or that a refused subtest prepares.
	needsOthers = regexp.MustCompile(`^(characterData|childList) (Comment|ProcessingInstruction|Range)`)
	exposed     = regexp.MustCompile(`expose\(\w+, ['"](\w+)`)
	metaGlobal  = regexp.MustCompile(`(?m)^// META: global=.*$`)
	metaScript  = regexp.MustCompile(`(?m)^// META: script=(.*)$`)
	// standIns are the scripts that testdata/testharness.js replaces.
	standIns = regexp.MustCompile(`/(testharness|testharnessreport|get-host-info\.sub)\.js$`)
)

// TestWPT runs a checkout of the web platform tests. Each subtest must pass or be refused by name.
func TestWPT(t *testing.T) {
	root := os.Getenv("LOOPCHECK_WPT")
	if root == "" {
		t.Skip("set LOOPCHECK_WPT to a checkout of github.com/web-platform-tests/wpt")
	}
	var names []string
	for _, match := range exposed.FindAllStringSubmatch(read(t, filepath.Join(root, "resources/testharness.js")), -1) {
		names = append(names, match[1])
	}
	harness := read(t, "testdata/testharness.js") + fmt.Sprintf("const $names = %q;\n", strings.Join(names, " "))
	for _, pattern := range wptPatterns {
		counts := map[string]int{}
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			if wptFile.MatchString(path) && !needsMore.MatchString(filepath.Base(path)) {
				file := wptTest{t: t, root: root, path: path, harness: harness, counts: counts}
				file.check()
			}
		}
		if counts["pass"] == 0 {
			t.Errorf("%s: no subtest passed", pattern)
		}
		t.Log(pattern, counts)
	}
}

// A wptTest is one file of the suite.
type wptTest struct {
	t                   *testing.T
	root, path, harness string
	counts              map[string]int
}

// A wptRun holds the subtests' names, and the result of each that ended.
type wptRun struct {
	names   []string
	results map[int]string
	loaded  bool
	err     error
}

func (f wptTest) check() {
	source, isTest := f.source()
	if !isTest {
		return
	}
	all := f.run(source, "null")
	if isRefusal(all.err) {
		// A subtest that is refused would hide the others, so each is then run alone.
		listing := f.run(source, "-1")
		if !listing.loaded && isRefusal(listing.err) {
			f.counts["files refused"]++
			return
		}
		for i, name := range listing.names {
			f.judge(f.run(source, strconv.Itoa(i)), i, name)
		}
		return
	}
	if !all.loaded {
		f.t.Errorf("%s: the script did not get to its end: %v", f.path, all.err)
	}
	for i, name := range all.names {
		f.judge(all, i, name)
	}
}

func (f wptTest) judge(run wptRun, i int, name string) {
	result, ended := run.results[i]
	switch {
	case result == "pass":
		f.counts["pass"]++
	case !ended && isRefusal(run.err):
		f.counts["refused"]++
	case needsOthers.MatchString(name):
		f.counts["left out"]++
	default:
		f.t.Errorf("%s: %s: got %q, %v", f.path, name, result, run.err)
	}
}

func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*program.Error](err)
	return ok && strings.HasSuffix(refusal.Message, program.NotModelled(""))
}

func (f wptTest) run(source, only string) wptRun {
	harness := f.harness + "installTestHarness(globalThis, " + only + ", $names);\n"
	p, err := program.Parse("test.js", harness+source+"\n;console.log('loaded');")
	if err != nil {
		return wptRun{err: err}
	}
	got, err := oracle.Predict(p, program.Web)
	run := wptRun{results: map[int]string{}, loaded: slices.Contains(got.Lines, "loaded"), err: err}
	for _, line := range got.Lines {
		word, rest, _ := strings.Cut(line, " ")
		number, rest, _ := strings.Cut(rest, " ")
		switch i, _ := strconv.Atoi(number); word {
		case "test":
			run.names = append(run.names, rest)
		case "pass", "fail":
			run.results[i] = strings.TrimSpace(word + " " + rest)
		}
	}
	return run
}

// source returns the file as one script, and reports whether it is a test and no helper.
func (f wptTest) source() (source string, isTest bool) {
	text := read(f.t, f.path)
	if !strings.HasSuffix(f.path, ".js") {
		return f.page(text), strings.Contains(text, "/resources/testharness.js")
	}
	for _, match := range metaScript.FindAllStringSubmatch(text, -1) {
		source += f.include(match[1])
	}
	globals := metaGlobal.FindString(text)
	return source + text, globals == "" || strings.Contains(globals, "window")
}

func (f wptTest) include(url string) string {
	if standIns.MatchString(url) {
		return ""
	}
	folder := filepath.Dir(f.path)
	if strings.HasPrefix(url, "/") {
		folder = f.root
	}
	text, err := os.ReadFile(filepath.Join(folder, url))
	if err != nil { // only the server can give it, so it is a refusal
		return "location;\n"
	}
	return string(text) + "\n;"
}

var (
	markup = regexp.MustCompile(`(?is)<!--.*?-->|<!doctype.*?>|<title.*?</title>|<style.*?</style>|` +
		`<script([^>]*)>(.*?)</script>|<(/?)(\w[\w-]*)((?:"[^"]*"|'[^']*'|[^>])*)>|([^<]+)`)
	markupAttribute = regexp.MustCompile(`([\w-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?`)
	// givenTags are in the oracle's page already, or have no bearing on a test.
	givenTags = []string{"html", "head", "body", "meta", "link"}
)

// page turns markup into a script that builds the body, with the page's scripts in their places.
func (f wptTest) page(text string) string {
	var script strings.Builder
	script.WriteString("const $open = [document.body];\n")
	for _, match := range markup.FindAllStringSubmatch(text, -1) {
		code, closes, tag, words := match[2], match[3] != "", strings.ToLower(match[4]), match[6]
		attributes := markupAttributes(match[1] + match[5])
		switch {
		case attributes["src"] != "" && tag == "":
			script.WriteString(f.include(attributes["src"]))
		case code != "":
			script.WriteString(code + "\n;")
		case words != "":
			fmt.Fprintf(&script, "if ($open.length > 1) $open.at(-1).append(%q);\n", words)
		case tag == "" || slices.Contains(givenTags, tag) && attributes["onload"] == "":
		case closes:
			script.WriteString("$open.pop();\n")
		default:
			fmt.Fprintf(&script, "$open.push($open.at(-1).appendChild(document.createElement(%q)));\n", tag)
			for name, value := range attributes {
				fmt.Fprintf(&script, "$open.at(-1).setAttribute(%q, %q);\n", name, value)
			}
		}
	}
	return script.String()
}

// markupAttributes leaves out what only hides an element, since the page is not displayed.
func markupAttributes(text string) map[string]string {
	attributes := map[string]string{}
	for _, match := range markupAttribute.FindAllStringSubmatch(text, -1) {
		if name := match[1]; name != "style" && name != "hidden" {
			attributes[name] = strings.Trim(match[2], `"'`)
		}
	}
	return attributes
}
