// Fakegcs serves fsouza/fake-gcs-server from memory on a loopback port, which it prints,
// until its standard input ends. It is a module of its own so that the server's
// requirements never become Purlin's. Package gcstest builds and starts it.
package main

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"

	"github.com/fsouza/fake-gcs-server/fakestorage"
)

func main() {
	fake, err := fakestorage.NewServerWithOptions(fakestorage.Options{NoListener: true, Scheme: "http"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(httptest.NewServer(fake.HTTPHandler()).URL)
	_, _ = io.Copy(io.Discard, os.Stdin) // any end of it means that the test is over
}
