package browser

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/runners"
)

func TestARequestThatIsCutOffDoesNotWaitForACommand(t *testing.T) {
	s, err := newSite("", runners.Script{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	page, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = page.Close() }()
	s.stream.End(nil)
	_ = page.SetDeadline(time.Now().Add(time.Minute))
	_, _ = io.WriteString(page, "POST /next HTTP/1.1\r\nHost: site\r\nContent-Length: 1000000\r\n\r\na record")
	if _, err := http.ReadResponse(bufio.NewReader(page), nil); err != nil {
		t.Fatal(err)
	}
}
