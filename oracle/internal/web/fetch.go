package web

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// latency is how long the idealised run waits for the network, or for a position.
const latency = 20

// A response follows https://fetch.spec.whatwg.org/#body-mixin
type response struct {
	body   js.Value // a string, or null
	used   bool
	signal *signal
}

func (h *host) installFetch() {
	_, h.response = h.HostClass("Response", h.ObjectProto, func(o *js.Object, args js.Args) {
		r := &response{body: js.Null}
		if _, isText := args.At(0).(js.String); isText {
			r.body = args[0]
		}
		if len(args) > 1 || r.body == js.Null && !js.Nullish(args.At(0)) {
			h.Refuse("a Response with options, or with a body that is no string")
		}
		o.Slot = r
	})
	getter(h, h.response, "ok", func(*response) js.Value { return js.Bool(true) })
	getter(h, h.response, "status", func(*response) js.Value { return js.Number(200) })
	getter(h, h.response, "bodyUsed", func(r *response) js.Value { return js.Bool(r.used) })
	method(h, h.response, "text", func(r *response, _ js.Args) js.Value {
		return h.readBody(r, func(text string) js.Value { return js.String(text) })
	})
	method(h, h.response, "json", func(r *response, _ js.Args) js.Value { return h.readBody(r, h.ParseJSON) })
	h.Method(h.Globals, "fetch", 1, h.fetch)
}

func (h *host) fetch(_ js.Value, args js.Args) js.Value {
	if _, ok := args.At(0).(js.String); !ok {
		h.Refuse("fetch of anything but a URL in a string")
	}
	r, p := &response{body: js.String(program.ResponseBody)}, h.NewPromise()
	if options, ok := args.At(1).(*js.Object); ok {
		for _, name := range h.Keys(options) {
			if !slices.Contains([]string{"signal", "headers", "cache"}, name) {
				h.Refuse("fetch's option " + name)
			}
		}
		if s := h.Get(options, "signal"); !js.Nullish(s) {
			r.signal = h.dependentSignal(s) // so the given signal's listeners run first
		}
	}
	if r.signal != nil && r.signal.aborted() {
		h.Note(step.Fetch)
		p.Reject(r.signal.reason)
		return &p.Object
	}
	task := h.queue(&h.loose, step.Response, latency, nil, func() {
		o := h.NewObject(h.response)
		o.Slot = r
		p.Resolve(o)
	})
	if h.Note(step.Fetch); r.signal != nil {
		r.signal.algorithms = append(r.signal.algorithms, func() {
			if slices.Contains(h.loose, task) {
				h.loose = loop.Remove(h.loose, task)
				p.Reject(r.signal.reason)
			}
		})
	}
	return &p.Object
}

// readBody is "consume body".
func (h *host) readBody(r *response, convert func(string) js.Value) js.Value {
	p := h.NewPromise()
	text, hasBody := r.body.(js.String)
	aborted := func() bool { return r.signal != nil && r.signal.aborted() }
	abortedBefore := aborted()
	settle := func() {
		c := h.Try(func() js.Value {
			// An abort during the read may come after its last chunk.
			if abortedBefore || aborted() && h.Choose(2) == 0 {
				h.Throw(r.signal.reason)
			}
			return convert(string(text))
		})
		if c.Threw() {
			p.Reject(c.Value)
		} else {
			p.Resolve(c.Value)
		}
	}
	switch {
	case r.used:
		p.Reject(h.NewError("TypeError"))
	case !hasBody && !h.Deviates(program.NullBodyTask):
		settle()
	default:
		r.used = hasBody
		h.queue(&h.loose, step.Response, 1, nil, settle)
	}
	h.Note(step.ReadBody)
	return &p.Object
}
