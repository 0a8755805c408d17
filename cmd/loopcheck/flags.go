package main

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/engines"
)

// parse reads a command line. No value is dropped in silence: lists add up, and any
// other flag may be given only one value.
func parse(args []string) (*kong.Context, error) {
	parser := kong.Must(&commands{}, kong.Name("loopcheck"), kong.Description(description),
		kong.Vars{"engines": strings.Join(engines.Names, ", "), "version": version()}, kong.HelpOptions{NoExpandSubcommands: true})
	err := kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		value, ok := node.(*kong.Value)
		if ok && !value.IsBool() {
			value.Mapper = &carefulMapper{Mapper: value.Mapper}
		}
		return next(nil)
	})
	if err != nil {
		return nil, err
	}
	return parser.Parse(args)
}

// A carefulMapper checks one flag's values on their way to kong's own mapper.
type carefulMapper struct {
	kong.Mapper
	last string
}

// paddedNumber matches what Go would read as octal, and captures it without the zeros.
var paddedNumber = regexp.MustCompile(`^\+?0[0_]*(\d[\d_]*)$`)

func (m *carefulMapper) Decode(ctx *kong.DecodeContext, target reflect.Value) error {
	token := ctx.Scan.Peek()
	text, isText := token.Value.(string)
	if !isText || !token.IsValue() {
		return m.Mapper.Decode(ctx, target)
	}
	if strings.Trim(text, " \t\r\n,") == "" {
		return errors.New("the value is empty")
	}
	if isNumber(target.Type()) {
		ctx.Scan.Pop()
		ctx.Scan.PushTyped(paddedNumber.ReplaceAllString(text, "$1"), token.Type)
	}
	if isSet(target.Type()) {
		return m.addTo(ctx, target)
	}
	isDefault := target == ctx.Value.Target // which kong writes straight to the field
	if target.Kind() != reflect.Slice && !isDefault {
		if m.last != "" && m.last != text {
			return fmt.Errorf("takes one value, and was given both %q and %q", m.last, text)
		}
		m.last = text
	}
	return m.Mapper.Decode(ctx, target)
}

func (m *carefulMapper) addTo(ctx *kong.DecodeContext, set reflect.Value) error {
	before := set.Uint()
	err := m.Mapper.Decode(ctx, set)
	set.SetUint(set.Uint() | before)
	return err
}

func isSet(t reflect.Type) bool {
	return t == reflect.TypeFor[program.Features]() || t == reflect.TypeFor[program.Deviations]()
}

func isNumber(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	zero := reflect.Zero(t)
	return zero.CanInt() || zero.CanUint()
}

// version returns the module's version, which Go derives from the commit for a build in a checkout.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "loopcheck (unknown version)"
	}
	return fmt.Sprintf("loopcheck %s, built with %s", info.Main.Version, info.GoVersion)
}
