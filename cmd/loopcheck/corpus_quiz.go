package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/corpus"
)

type corpusQuiz struct {
	Names []string `arg:"" optional:"" name:"name" help:"Ask just these puzzles."`
	puzzleFilter
	Shuffle bool `help:"Ask in a random order."`
	Count   uint `placeholder:"N" help:"Stop after so many puzzles."`
}

func (corpusQuiz) Help() string {
	return `Answer with the numbers of the lines, in the order that they are printed.

Examples:

	loopcheck corpus quiz --course
	loopcheck corpus quiz --topic await --shuffle --count 5`
}

func (c corpusQuiz) Run() error {
	puzzles, err := c.read(c.Names...)
	if err != nil {
		return err
	}
	if c.Shuffle {
		rand.Shuffle(len(puzzles), func(i, j int) { puzzles[i], puzzles[j] = puzzles[j], puzzles[i] })
	}
	if c.Count > 0 {
		puzzles = puzzles[:min(c.Count, uint(len(puzzles)))]
	}
	q := quiz{in: bufio.NewScanner(os.Stdin)}
	for i, p := range puzzles {
		if q.say(fmt.Sprintf("--- Puzzle %d of %d ---", i+1, len(puzzles))); !q.ask(p) {
			break
		}
		if i < len(puzzles)-1 {
			if _, more := q.prompt("Press Enter for the next puzzle, or q to quit."); !more {
				break
			}
		}
	}
	q.say(fmt.Sprintf("You got %d of %d right.", q.right, q.asked))
	return cmp.Or(q.err, q.in.Err())
}

type quiz struct {
	in           *bufio.Scanner
	right, asked int
	err          error
}

func (q *quiz) say(lines ...string) { q.err = cmp.Or(q.err, printPlain(lines...)) }

// prompt returns the next line of input, unless the player has left.
func (q *quiz) prompt(request string) (reply string, more bool) {
	if q.say(request); q.err != nil || !q.in.Scan() {
		return "", false
	}
	reply = strings.ToLower(strings.TrimSpace(q.in.Text()))
	return reply, reply != "q"
}

// ask puts one puzzle, and reports whether the player is still there.
func (q *quiz) ask(p corpus.Puzzle) bool {
	q.say(question(p)...)
	choices := p.Choices()
	for i, line := range choices {
		q.say(fmt.Sprintf("  %2d) %s", i+1, line))
	}
	q.say("")
	for {
		reply, more := q.prompt("Which lines are printed, and in what order? Type their numbers, 0 for none, s to see the answer, or q to quit.")
		if !more {
			return false
		}
		if reply != "s" {
			answer, err := pick(choices, reply)
			if err != nil {
				q.say(err.Error())
				continue
			}
			q.say("", q.mark(p, answer))
		}
		q.say(slices.Concat([]string{""}, solution(p), []string{""})...)
		return true
	}
}

func (q *quiz) mark(p corpus.Puzzle, answer []string) string {
	switch q.asked++; {
	case p.Accepts(answer):
		q.right++
		return "Right."
	case slices.Equal(answer, p.Tempting):
		return "That is the tempting answer, but no."
	}
	return "Not right."
}

// pick returns the lines that a reply names. Below ten choices, its digits need no spaces.
func pick(choices []string, reply string) (lines []string, err error) {
	numbers := strings.Fields(strings.ReplaceAll(reply, ",", " "))
	if len(choices) < 10 {
		numbers = strings.Split(strings.Join(numbers, ""), "")
	}
	if reply == "0" {
		return nil, nil
	}
	for _, number := range numbers {
		if n, err := strconv.Atoi(number); err == nil && n >= 1 && n <= len(choices) {
			lines = append(lines, choices[n-1])
		}
	}
	if len(lines) == 0 || len(lines) < len(numbers) {
		return nil, fmt.Errorf("the lines are numbered from 1 to %d", len(choices))
	}
	return lines, nil
}
