package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/text"
)

// words is a command line in the making.
type words []string

func (w *words) add(applies bool, more ...string) {
	if applies {
		*w = append(*w, more...)
	}
}

// conditions returns the flags that change how a program is run or judged.
func (c checkCommand) conditions() (line words) {
	for _, path := range c.Prelude {
		line = append(line, "--prelude", path)
	}
	for _, filter := range c.Transform {
		line = append(line, "--transform", filter)
	}
	line.add(c.Host != "", "--host", string(c.Host))
	line.add(c.Isolate, "--isolate")
	line.add(c.Strict, "--strict")
	line.add(c.Allow != 0, "--allow", c.Allow.String())
	return line
}

// options returns what tells this campaign from another of the same engine and seed.
func (c checkCommand) options() string {
	line := c.conditions()
	line.add(c.Features != 0, "--features", c.Features.String())
	line.add(c.Start != 0, "--start", fmt.Sprint(c.Start))
	if c.Reference != nil {
		line = append(line, "--reference", fmt.Sprint(*c.Reference))
	}
	return shellLine(append(line, c.Files...))
}

// repeater returns the function that writes the command to repeat a finding.
func (c checkCommand) repeater(e engine, seed uint64) func(properties.Origin) string {
	return func(origin properties.Origin) string {
		line := slices.Concat(words{"loopcheck", "check"}, e.flags, c.conditions())
		line.add(c.Name != "", "--name", c.Name)
		line.add(c.Known != "", "--known", c.Known)
		line.add(origin.Race, "--repeat", "100")
		line.add(c.Features != 0 && (origin.Index >= 0 || origin.Known), "--features", c.Features.String())
		switch {
		case origin.Reference:
			return shellLine(append(line, "--reference", fmt.Sprint(origin.Index)))
		case origin.Index >= 0 || origin.Known:
			return shellLine(append(line, "--no-corpus", "--seed", fmt.Sprint(seed), "--start", fmt.Sprint(max(0, origin.Index)), "--programs", "1"))
		case origin.File != "" && origin.File != stdinName:
			line.add(strings.HasPrefix(origin.File, "-"), "--")
			return shellLine(append(line, origin.File))
		}
		source := strings.Split(strings.TrimSpace(origin.Source), "\n")
		return shellLine(append(words{"printf", `%s\n`}, source...)) + " | " + shellLine(append(line, "-"))
	}
}

// plainWord needs no quotes. zsh would expand one that begins with "=".
var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// shellLine quotes words for a POSIX shell, in characters that reports show as they are.
func shellLine(line words) string {
	quoted := slices.Clone(line)
	for i, word := range line {
		switch {
		case text.Plain(word) != word:
			quoted[i] = "$'" + text.Plain(strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(word)) + "'"
		case !plainWord.MatchString(word):
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
