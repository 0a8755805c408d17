package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/loopcheck/loopcheck/corpus/site"
)

type corpusSite struct {
	Out string `arg:"" optional:"" default:"site" help:"The folder to write to. The default is ${default}."`
	corpusFlag
	NoPlayground bool   `help:"Do not build the oracle for the playground, which needs the go command."`
	Serve        bool   `help:"Then serve the site on this computer, until interrupted."`
	Port         uint16 `placeholder:"N" help:"The port for --serve. The default is any that is free."`
}

func (corpusSite) Help() string {
	return `The puzzles work when index.html is opened as a file. The playground needs any web server.

Examples:

	loopcheck corpus site public
	loopcheck corpus site --serve`
}

func (c corpusSite) Validate() error {
	if c.Port != 0 && !c.Serve {
		return errors.New("--port needs --serve")
	}
	return nil
}

func (c corpusSite) Run() error {
	puzzles, err := c.read()
	if err != nil {
		return err
	}
	if !c.NoPlayground {
		if err := site.CheckOracleFolder(c.Out); err != nil {
			return err
		}
	}
	if err := untilSignal(0, func(context.Context) error { return site.Write(c.Out, puzzles) }); err != nil {
		return err
	}
	remark("wrote %d puzzles to %s", len(puzzles), filepath.Join(c.Out, "index.html"))
	if !c.NoPlayground {
		remark("building the oracle for the playground")
		if err := untilSignal(windDown, func(ctx context.Context) error { return site.BuildOracle(ctx, c.Out) }); err != nil {
			return fmt.Errorf("the puzzles are written, but the playground is not built (--no-playground leaves it out): %w", err)
		}
	}
	if c.Serve {
		return untilSignal(windDown, c.serve)
	}
	return nil
}

func (c corpusSite) serve(ctx context.Context) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", c.Port))
	if err != nil {
		return err
	}
	server := http.Server{Handler: http.FileServer(http.Dir(c.Out)), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	remark("serving at http://%s/ until Ctrl-C", listener.Addr())
	if err = server.Serve(listener); ctx.Err() != nil {
		return nil
	}
	return err
}
