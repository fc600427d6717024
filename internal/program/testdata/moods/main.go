// Command moods is a program that behaves as the variable MOOD says.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/purlin-iac/purlin"
)

var mood = os.Getenv("MOOD")

func main() {
	if mood == "spin early" {
		spin()
	}
	purlin.Run(program)
	if mood == "exit late" {
		os.Exit(4)
	}
}

func spin() {
	if path := os.Getenv("LIFELINE"); path != "" {
		lifeline, _ := os.OpenFile(path, os.O_WRONLY, 0)
		defer lifeline.Close()
	}
	fmt.Println("spinning")
	for {
	}
}

func program(ctx *purlin.Context) error {
	id, err := purlin.NewRandomID(ctx, "id", nil)
	if err != nil {
		return err
	}
	switch mood {
	case "error":
		return errors.New("not today")
	case "crash":
		go panic("in a goroutine")
		select {}
	case "exit 0":
		purlin.Apply(id.ID, func(string) (bool, error) { os.Exit(0); return false, nil })
	case "exit 3":
		os.Exit(3)
	case "marks and exits":
		purlin.Secret(purlin.String("opensesame"))
		os.Exit(3)
	case "signal":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	case "spin":
		spin()
	case "long line":
		fmt.Println(strings.Repeat("x", 3<<19))
	}
	_, err = os.Stat("purlin.yaml")
	fmt.Println("out")
	fmt.Fprint(os.Stderr, "err, unended")
	ctx.Export("seen", []any{id.ID, "edition 1", err == nil, os.Getenv("PURLIN_PASSPHRASE"), os.Getenv("PURLIN_PROGRAM_PIPES")})
	return nil
}
