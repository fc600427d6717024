// Command mirror installs the providers that the tests and examples use, from conda-forge, and prints the folder to give
// as PURLIN_PROVIDER_MIRROR.
package main

import (
	"context"
	"log"
	"os"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

func main() {
	log.SetFlags(0)
	mirror, err := tofutest.Install(context.Background())
	if err != nil {
		log.Fatal("mirror: ", err)
	}
	log.New(os.Stdout, "", 0).Print(mirror)
}
