package program

// A Host is the environment around the language: its APIs and its event loop.
type Host string

// The hosts that loopcheck models.
const (
	Web  Host = "web"
	Node Host = "node"
)

// Features returns every feature that programs for the host may use.
func (h Host) Features() Features {
	if h == Node {
		return Core | Language | anyHost | nodeOnly
	}
	return Core | Language | anyHost | webOnly
}

// Setup is what a program needs from outside its own text. In a file it is
// written as comments, such as "// loopcheck: click #button".
type Setup struct {
	// Module runs the program as an ES module and not as a classic script.
	Module bool
	// DenyLocation has the user refuse the geolocation permission.
	DenyLocation bool
	// Clicks holds the selectors of the elements that a user clicks. Each click
	// comes once the page has nothing left to do.
	Clicks []string
}

// What stands in for the outside world, in the oracle and in every runner.
const (
	// ResponseBody answers every fetch, with status 200.
	ResponseBody = `{"ok":true}`
	// Latitude and Longitude are where geolocation finds the user.
	Latitude, Longitude = 51.5, -0.125
)
