package web

import "strings"

// windowEvents have an on… attribute on the window, and never happen here.
const windowEvents = `abort afterprint animationcancel animationend animationiteration animationstart appinstalled
auxclick beforeinput beforeinstallprompt beforematch beforeprint beforetoggle beforeunload blur cancel canplay
canplaythrough change close command contextlost contextmenu contextrestored cuechange dblclick devicemotion
deviceorientation deviceorientationabsolute drag dragend dragenter dragleave dragover dragstart drop durationchange
emptied ended focus formdata gamepadconnected gamepaddisconnected gotpointercapture hashchange input invalid keydown
keypress keyup languagechange loadeddata loadedmetadata loadstart lostpointercapture messageerror mousedown mouseenter
mouseleave mousemove mouseout mouseover mouseup offline online pagehide pagereveal pageshow pageswap pause play playing
pointercancel pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerrawupdate pointerup
popstate progress ratechange reset resize scroll scrollend securitypolicyviolation seeked seeking select
selectionchange selectstart slotchange stalled storage submit suspend timeupdate toggle transitioncancel transitionend
transitionrun transitionstart unload volumechange waiting wheel`

// lackGlobals names what a window has and the oracle does not, so that to use it is
// a refusal. A name with a capital needs no entry.
func (h *host) lackGlobals() {
	h.Lack(h.Globals, `status location history top opener closed customElements indexedDB caches sessionStorage
		isSecureContext crossOriginIsolated originAgentCluster cookieStore speechSynthesis trustedTypes frameElement onload`)
	h.LackGlobals(`event screen parent frames length origin open close stop focus blur print confirm prompt find
		scroll scrollTo scrollBy scrollX scrollY pageXOffset pageYOffset screenX screenY screenLeft screenTop
		innerWidth innerHeight outerWidth outerHeight devicePixelRatio moveBy moveTo resizeBy resizeTo
		locationbar menubar personalbar scrollbars statusbar toolbar captureEvents releaseEvents clientInformation
		getComputedStyle getSelection matchMedia scheduler requestIdleCallback cancelIdleCallback createImageBitmap
		navigation visualViewport external chrome fetchLater showDirectoryPicker showOpenFilePicker showSaveFilePicker
		webkitURL webkitRequestAnimationFrame webkitCancelAnimationFrame`)
	for kind := range strings.FieldsSeq(windowEvents) {
		h.LackGlobals("on" + kind)
	}
}
