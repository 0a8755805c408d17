package browser

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

const (
	// pageText is not displayed, which saves the work of laying it out and painting it.
	pageText = `<!doctype html><html><head><link rel="icon" href="data:,"><style>html { display: none }</style>` +
		`<script defer src="/harness.js"></script>%s</head><body></body></html>`
	// loadingScript keeps a page from having loaded, until the server lets it through.
	loadingScript = `<script defer src="/loading.js"></script>`
	// contentPolicy keeps a program's requests on its own site.
	contentPolicy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'"
)

// A site serves one page. Its port gives that page an origin of its own, and so its
// own storage, permissions and connections.
type site struct {
	url    string
	stream *harness.Stream
	// ready is closed when the page first asks for a command.
	ready    chan struct{}
	commands chan string
	// click, where the browser has it, sends a real click to the page.
	click func() error
	close func()
}

// newSite serves the harness's script, and the program for it to replay if there is one.
func newSite(script string, replayed runners.Script) (*site, error) {
	s := &site{stream: harness.NewStream(), ready: make(chan struct{}), commands: make(chan string, 1)}
	markReady := sync.OnceFunc(func() { close(s.ready) })
	routes := http.NewServeMux()
	var delay string
	if replayed.Setup.BeforeLoad {
		delay = loadingScript
		s.holdLoading(routes)
	}
	routes.Handle("GET /{$}", text("text/html", fmt.Sprintf(pageText, delay)))
	routes.Handle("GET /harness.js", text("text/javascript", script))
	routes.Handle("GET /program.js", text("text/javascript", replayed.Source))
	routes.Handle("/response", text("application/json", program.ResponseBody))
	output := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(s.stream, r.Body) // the stream's reader learns of a page that died
	}
	routes.HandleFunc("POST /output", output)
	routes.HandleFunc("POST /next", func(w http.ResponseWriter, r *http.Request) {
		output(w, r)
		markReady()
		select {
		case command := <-s.commands:
			text("text/plain", command)(w, r)
		case <-r.Context().Done():
		case <-s.stream.Ended(): // a request whose body is left unread is never done
		}
	})
	routes.HandleFunc("POST /click", func(w http.ResponseWriter, r *http.Request) {
		if s.click == nil {
			return
		}
		if err := s.click(); err != nil {
			s.stream.End(crash("the page took no click: " + err.Error()))
		}
		text("text/plain", "sent")(w, r)
	})
	url, stop, err := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		routes.ServeHTTP(w, r)
	}))
	s.url, s.close = url, func() { s.stream.End(nil); stop() }
	return s, err
}

// holdLoading answers for the loading script once the page says that the program has run.
func (s *site) holdLoading(routes *http.ServeMux) {
	loaded := make(chan struct{})
	markLoaded := sync.OnceFunc(func() { close(loaded) })
	routes.HandleFunc("POST /loaded", func(http.ResponseWriter, *http.Request) { markLoaded() })
	routes.HandleFunc("GET /loading.js", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-loaded:
			text("text/javascript", "")(w, r)
		case <-r.Context().Done():
		}
	})
}

func (s *site) send(command string) { s.commands <- command }

func text(kind, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind+"; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = io.WriteString(w, body) // the page may be gone
	}
}

// serve answers requests on a free port of the loopback interface.
func serve(handler http.Handler) (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}
