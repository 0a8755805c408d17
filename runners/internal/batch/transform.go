package batch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/loopcheck/loopcheck/internal/child"
)

// A transformer's limits, each with what a byte of input adds to it.
const (
	transformTime, timePerByte     = 12 * time.Second, 250 * time.Microsecond
	transformOutput, outputPerByte = 16 << 20, 64
)

// transform passes source through a command line, if there is one.
func transform(ctx context.Context, line, source string) (string, error) {
	if line == "" {
		return source, nil
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	patience := transformTime + time.Duration(len(source))*timePerByte
	defer time.AfterFunc(patience, func() { stop(fmt.Errorf("it did not end within %v", patience.Round(time.Second))) }).Stop()

	var said child.Quote
	output := boundedText{limit: transformOutput + len(source)*outputPerByte, overflow: stop}
	cmd := child.Command(context.Background(), child.Shell(line, "")...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(source), &output, &said
	err := child.Run(running, cmd)
	if err == nil && output.text.Len() == 0 && strings.HasPrefix(source, Define) {
		err = errors.New("no output")
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("transform %q: %s", line, said.Explain(err))
	}
	return output.text.String(), nil
}

// A boundedText takes writes up to a limit, and then calls overflow.
type boundedText struct {
	text     strings.Builder
	limit    int
	overflow func(error)
}

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > b.limit {
		err := fmt.Errorf("it printed more than %d MiB", b.limit>>20)
		b.overflow(err)
		return 0, err
	}
	return b.text.Write(p)
}
