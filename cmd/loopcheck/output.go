package main

import (
	"encoding/json"
	"io"
	"os"
	"strings"

	"github.com/loopcheck/loopcheck/reports/text"
)

func printLines(lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := os.Stdout.WriteString(strings.Join(lines, "\n") + "\n")
	return err
}

// printPlain prints lines that may hold a user's or an engine's text.
func printPlain(lines ...string) error {
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = text.Plain(line)
	}
	return printLines(plain)
}

// jsonLines returns an encoder that writes each value as a line, and leaves programs readable.
func jsonLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
