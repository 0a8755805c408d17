package web

import (
	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// installGeolocation follows https://w3c.github.io/geolocation/. Requests run in
// parallel, so each is a source of its own.
func (h *host) installGeolocation() {
	navigator, geolocation := h.NewPartial("navigator", h.ObjectProto), h.NewPartial("geolocation", h.ObjectProto)
	h.constant("navigator", navigator)
	h.DefineReadOnly(navigator, "geolocation", geolocation)
	position, coordinates := h.hostMade("GeolocationPosition", h.ObjectProto), h.hostMade("GeolocationCoordinates", h.ObjectProto)
	denial := h.hostMade("GeolocationPositionError", h.ObjectProto)
	h.Method(geolocation, "getCurrentPosition", 1, func(_ js.Value, args js.Args) js.Value {
		callback, failure := h.NeedCallable(args.At(0)), args.At(1)
		if !js.Nullish(failure) {
			h.NeedCallable(failure)
		}
		if timeout := h.option(args.At(2), "timeout"); timeout != nil && !(h.ToNumber(timeout) >= 1000) {
			h.Refuse("a geolocation timeout under a second")
		}
		result := h.newReadOnly(position, js.Field{Name: "coords", Value: h.newReadOnly(coordinates,
			js.Field{Name: "latitude", Value: js.Number(program.Latitude)}, js.Field{Name: "longitude", Value: js.Number(program.Longitude)})})
		if h.program.Setup.DenyLocation {
			callback, result = failure, h.newReadOnly(denial,
				js.Field{Name: "code", Value: js.Number(1)}, js.Field{Name: "PERMISSION_DENIED", Value: js.Number(1)})
		}
		if !js.Nullish(callback) {
			h.queue(&h.loose, step.Position, latency, callback, func() { h.callFunction(callback, nil, result) })
		}
		h.Note(step.Locate)
		return nil
	})
}
