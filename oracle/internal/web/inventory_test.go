package web

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle/internal/inventorytest"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// localStorage, HTMLCollection and DOMTokenList are not listed. Any name or index may be
// one of their items, so it stays a refusal to ask them for one that the model lacks.
var listed = inventorytest.Objects{
	Classes: `EventTarget Event CustomEvent ErrorEvent PromiseRejectionEvent MessageEvent PointerEvent DOMException
		AbortSignal AbortController MessagePort MessageChannel Response MutationObserver MutationRecord
		GeolocationPosition GeolocationCoordinates GeolocationPositionError Node Text Document NodeList ` +
		strings.Join(slices.Collect(maps.Keys(plainTags)), " "),
	Others: map[string]string{"document": "document", "navigator": "navigator", "geolocation": "navigator.geolocation"},
}

func TestInventoryHasWhatBrowsersHave(t *testing.T) {
	for _, browser := range []string{"chrome", "firefox"} {
		t.Run(browser, func(t *testing.T) {
			inventorytest.Check(t, "inventory.txt", enginetest.Open(t, browser), listed)
		})
	}
}
