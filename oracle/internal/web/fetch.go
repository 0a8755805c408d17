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
	for name, convert := range map[string]func(string) js.Value{
		"text": func(text string) js.Value { return js.String(text) },
		"json": h.ParseJSON,
	} {
		h.Method(h.response, name, 0, func(this js.Value, _ js.Args) js.Value {
			r, ok := js.SlotOf[*response](this)
			if !ok {
				h.Refuse(name + " as a method of another object than a Response")
			}
			return h.readBody(r, convert)
		})
	}
	h.function("fetch", 1, h.fetch)
}

func (h *host) fetch(args js.Args) js.Value {
	if _, ok := args.At(0).(js.String); !ok {
		h.Refuse("fetch of anything but a URL in a string")
	}
	r, p := &response{body: js.String(program.ResponseBody)}, h.NewPromise()
	options, ok := args.At(1).(*js.Object)
	if !ok && !js.Nullish(args.At(1)) {
		h.Refuse("fetch with options that are no object")
	}
	if ok {
		for _, name := range h.Keys(options) {
			if !slices.Contains([]string{"signal", "headers", "cache"}, name) {
				h.Refuse("fetch's option " + name)
			}
		}
		if s := h.Get(options, "signal"); !js.Nullish(s) {
			if _, isSignal := js.SlotOf[*signal](s); !isSignal {
				h.Refuse("fetch with a signal that is no AbortSignal")
			}
			r.signal = h.dependentSignal(s) // so the given signal's listeners run first
		}
	}
	if r.aborted() {
		h.Note(step.Fetch)
		p.Reject(r.signal.reason)
		return &p.Object
	}
	task := h.queue(&h.loose, step.Response, latency, nil, func() {
		o := h.NewObject(h.response)
		o.Slot = r
		p.Resolve(o)
	})
	h.Note(step.Fetch)
	r.onAbort(func() {
		if h.isQueued(task) {
			h.abandon(task, p, r.signal.reason)
		}
	})
	return &p.Object
}

// readBody is "consume body".
func (h *host) readBody(r *response, convert func(string) js.Value) js.Value {
	p := h.NewPromise()
	text, hasBody := r.body.(js.String)
	settle := func() {
		c := h.Try(func() js.Value {
			// An abort during the read may come after its last chunk.
			if r.aborted() && h.Choose(2) == 0 {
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
	case r.aborted(): // at once, as the web platform tests demand
		p.Reject(r.signal.reason)
	case !hasBody && !h.Deviates(program.NullBodyTask):
		settle()
	default:
		r.used = hasBody
		task := h.queue(&h.loose, step.Response, 1, nil, settle)
		r.onAbort(func() {
			if h.isQueued(task) && h.Deviates(program.AbortRejectsRead) && h.Choose(2) == 0 { // unless the last chunk has come
				h.abandon(task, p, r.signal.reason)
			}
		})
	}
	h.Note(step.ReadBody)
	return &p.Object
}

func (r *response) aborted() bool { return r.signal != nil && r.signal.aborted() }

func (r *response) onAbort(algorithm func()) {
	if r.signal != nil {
		r.signal.algorithms = append(r.signal.algorithms, algorithm)
	}
}

func (h *host) isQueued(task *loop.Task) bool {
	h.Tick(len(h.loose))
	return slices.Contains(h.loose, task)
}

// abandon rejects a promise in place of the task that would have settled it.
func (h *host) abandon(task *loop.Task, p *js.Promise, reason js.Value) {
	h.loose = loop.Remove(h.loose, task)
	p.Reject(reason)
}
