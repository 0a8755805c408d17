package node

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/program"
)

// wrapper holds those arguments of a CommonJS module's function that every run shares.
type wrapper struct{ require, filename, dirname js.Value }

func (h *host) installWrapper() {
	h.filename, h.dirname = h.OpaqueOf("string", "__filename"), h.OpaqueOf("string", "__dirname")
	h.require = h.NewPartialFunction("require", 1, func(_ js.Value, args js.Args) js.Value {
		name, ok := args.At(0).(js.String)
		if !ok {
			h.Throw(h.newError("TypeError", invalidArgument))
		}
		return h.Require(string(name))
	})
}

func (h *host) startCommonJS(p *program.Program) {
	exports, module := h.NewRecord(), h.NewPartial("module", h.ObjectProto)
	h.SetField(module, "exports", exports)
	parameters := []js.Field{
		{Name: "exports", Value: exports}, {Name: "require", Value: h.require}, {Name: "module", Value: module},
		{Name: "__filename", Value: h.filename}, {Name: "__dirname", Value: h.dirname},
	}
	// That is a SyntaxError, upon which newer versions run the file as an ES module.
	program.LexicalNames(p.Body, func(name string, at program.Pos, _ bool) {
		if slices.ContainsFunc(parameters, func(parameter js.Field) bool { return parameter.Name == name }) {
			h.At = at
			h.Refuse("declaring " + name + " again in a CommonJS module")
		}
	})
	c := h.Try(func() js.Value { h.RunCommonJS(p, exports, parameters...); return nil })
	if c.Threw() {
		h.Report(c.Value)
	}
	h.drainQueues()
}
