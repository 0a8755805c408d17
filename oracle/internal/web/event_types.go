package web

import (
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// firedEvents are the types that the model fires in a page.
var firedEvents = strings.Fields("click error message unhandledrejection rejectionhandled")

// handlerlessEvents are the types that a page has beside those with an on… attribute.
var handlerlessEvents = strings.Fields(`focusin focusout compositionstart compositionupdate compositionend textInput
	touchstart touchmove touchend touchcancel DOMActivate DOMFocusIn DOMFocusOut`)

// inputEvents are types that only a user causes, or elements that are not modelled.
var inputEvents = strings.Fields(`keydown keypress keyup input change submit reset select toggle close cancel dblclick
	contextmenu mousedown mouseup pointerdown pointerup wheel mousewheel touchstart touchmove touchend touchcancel`)

// needModelled refuses to listen for an event that a browser has and the model never fires.
// It lets a program listen for input that it sends itself, if no user is there to send more.
func (h *host) needModelled(at holder, kind string) {
	if !h.browserFires(at, kind) {
		return
	}
	if !slices.Contains(inputEvents, kind) || !h.makesItsOwnInput() {
		h.Refuse("the event " + kind)
	}
}

// browserFires reports whether a browser may call such a listener when the model would not.
func (h *host) browserFires(at holder, kind string) bool {
	n, isNode := at.(*node)
	isWindow := at.asTarget() == &h.window
	switch {
	case !isNode && !isWindow:
		return at.asTarget().object.Lacks("on" + kind)
	case slices.Contains(firedEvents, kind):
		return false
	case program.IsLoadEvent(kind):
		// The document also captures the load of each script.
		return (isWindow || n == h.document) && !h.program.Setup.BeforeLoad || kind == "load" && isNode && h.theDocument().contains(n)
	}
	// Events pass from one to the other on their way through the tree.
	return h.Globals.Lacks("on"+kind) || h.htmlDocument.Lacks("on"+kind) || h.element.Lacks("on"+kind) ||
		slices.Contains(handlerlessEvents, kind)
}

func (h *host) makesItsOwnInput() bool {
	if h.dispatches == nil {
		h.dispatches = new(h.mentions("dispatchEvent"))
	}
	return *h.dispatches && len(h.program.Setup.Clicks) == 0
}
