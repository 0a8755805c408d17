package web

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A port is a MessagePort: https://html.spec.whatwg.org/multipage/web-messaging.html
type port struct {
	target
	peer    *port // nil once either is closed
	started bool
	queue   []*loop.Task
}

type channel [2]*port

func (h *host) installMessages() {
	_, h.port = h.HostClass("MessagePort", h.eventTarget, nil)
	h.handlers(h.port, "message")
	action(h, h.port, "start", 0, func(p *port, _ js.Args) { p.started = true })
	action(h, h.port, "postMessage", 1, func(p *port, args js.Args) {
		if len(args) > 1 {
			h.Refuse("transferring objects")
		}
		if data := h.Clone(args[0]); p.peer != nil {
			h.post(&p.peer.queue, step.PortMessage, p.peer, data)
			if len(p.peer.queue) == 1 {
				h.ports = append(h.ports, p.peer)
			}
		}
	})
	action(h, h.port, "close", 0, func(p *port, _ js.Args) {
		if len(p.queue) > 0 {
			h.Refuse("closing a port that has messages waiting")
		}
		if p.peer != nil {
			p.peer.peer, p.peer = nil, nil
		}
	})
	_, proto := h.HostClass("MessageChannel", h.ObjectProto, func(o *js.Object, _ js.Args) {
		a, b := h.newPort(), h.newPort()
		a.peer, b.peer, o.Slot = b, a, channel{a, b}
	})
	getter(h, proto, "port1", func(c channel) js.Value { return c[0].object })
	getter(h, proto, "port2", func(c channel) js.Value { return c[1].object })

	h.function("postMessage", 1, func(args js.Args) js.Value {
		h.need(args, 1)
		if origin := args.At(1); len(args) > 2 || origin != nil && origin != js.String("*") && origin != js.String("/") {
			h.Refuse("postMessage with an origin other than * or with a transfer")
		}
		h.post(&h.sources[postedMessages], step.WindowMessage, &h.window, h.Clone(args[0]))
		return nil
	})
}

func (h *host) newPort() *port {
	p := &port{target: target{object: h.NewObject(h.port)}}
	p.object.Slot = p
	return p
}

func (h *host) post(source *[]*loop.Task, op step.Op, to holder, data js.Value) {
	h.queue(source, op, 0, nil, func() {
		from := js.Null
		if p, ok := to.(*port); !ok {
			from = h.Global
		} else if len(p.queue) == 0 {
			h.ports = loop.Remove(h.ports, p)
		}
		h.dispatch(h.newEvent(h.messageEvent, "message", js.Field{Name: "data", Value: data}, js.Field{Name: "source", Value: from}), to)
	})
	h.Note(step.PostMessage)
}

// readyPorts serves the started ports as one queue, the unshipped port message queue.
func (h *host) readyPorts(ready []*loop.Task) []*loop.Task {
	h.Tick(len(h.ports))
	before := len(ready)
	for _, p := range h.ports {
		if p.started {
			ready = append(ready, p.queue[0])
		}
	}
	if heads := ready[before:]; len(heads) > 1 && !h.Deviates(program.PortsUnordered) {
		return append(ready[:before], slices.MinFunc(heads, func(a, b *loop.Task) int { return a.Serial - b.Serial }))
	}
	return ready
}
