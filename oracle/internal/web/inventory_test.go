package web

import (
	"testing"

	"github.com/loopcheck/loopcheck/oracle/internal/inventorytest"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// localStorage and the collections other than NodeList are not listed. Any name may be
// one of their items, so it stays a refusal to ask them for one that the model lacks.
var listed = inventorytest.Objects{
	Classes: `EventTarget Event CustomEvent AbortSignal AbortController MessagePort MessageChannel Response
		MutationObserver Node Text NodeList`,
	Others: map[string]string{"navigator": "navigator", "geolocation": "navigator.geolocation"},
}

func TestInventoryHasWhatBrowsersHave(t *testing.T) {
	for _, browser := range []string{"chrome", "firefox"} {
		t.Run(browser, func(t *testing.T) {
			inventorytest.Check(t, "inventory.txt", enginetest.Open(t, browser), listed)
		})
	}
}
