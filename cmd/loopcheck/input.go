package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
)

// maxTextSize is the limit on a prelude or an output.
const maxTextSize = 32 << 20

// stdinName stands for the file - in messages.
const stdinName = "<stdin>"

type hostFlag struct {
	Host program.Host `placeholder:"web|node" help:"The event loop to judge by. The default is node for Node's APIs and the engines that have them, and otherwise web."`
}

// programFlags are those of a command that runs one file on the oracle.
type programFlags struct {
	File string `arg:"" help:"A JavaScript file."`
	hostFlag
	Click []string `sep:"none" placeholder:"SELECTOR" help:"Have a user click this element once the page is idle. May be repeated."`
}

func (f programFlags) read() (properties.File, program.Host, error) {
	file, err := readProgram(f.File)
	if err != nil {
		return file, "", err
	}
	file.Program.Setup.Clicks = append(file.Program.Setup.Clicks, f.Click...)
	return file, cmp.Or(f.Host, file.Program.Host()), nil
}

// stdinTaken is set by the first reader of standard input. A second would take it for an empty file.
var stdinTaken bool

// withInput opens a file, or standard input for "-".
func withInput(path string, read func(name string, r io.Reader) error) error {
	if path == "-" {
		if stdinTaken {
			return errors.New("only one file can be standard input")
		}
		stdinTaken = true
		return read(stdinName, os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return cmp.Or(read(path, file), file.Close())
}

func readProgram(path string) (file properties.File, err error) {
	err = withInput(path, func(name string, r io.Reader) (err error) {
		file.Program, file.Source, err = program.Read(name, r)
		return err
	})
	return file, err
}

func readText(path string) (text string, err error) {
	err = withInput(path, func(name string, r io.Reader) (err error) {
		text, err = program.ReadText(name, r, maxTextSize)
		return err
	})
	return text, err
}
