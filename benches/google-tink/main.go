// Google Tink's streaming AEAD as a command, for the benchmark.
//
//	google-tink encrypt|decrypt KEY [-o OUTPUT INPUT]
//
// It is AES-256-GCM-HKDF with segments as large as xtink's. KEY is a file of 32 raw bytes.
package main

import (
	"io"
	"log"
	"os"

	"github.com/tink-crypto/tink-go/v2/streamingaead/subtle"
)

const segmentSize = 64 << 10

func main() {
	key := must(os.ReadFile(os.Args[2]))
	aead := must(subtle.NewAESGCMHKDF(key, "SHA256", len(key), segmentSize, 0))
	input, output := os.Stdin, os.Stdout
	if len(os.Args) > 3 {
		input, output = must(os.Open(os.Args[5])), must(os.Create(os.Args[4]))
	}

	if os.Args[1] == "encrypt" {
		writer := must(aead.NewEncryptingWriter(output, nil))
		copyBySegments(writer, input)
		check(writer.Close())
	} else {
		copyBySegments(output, must(aead.NewDecryptingReader(input, nil)))
	}
	check(output.Close())
}

// The wrappers hide a file's own ReadFrom and WriteTo, which would copy through a smaller buffer.
func copyBySegments(to io.Writer, from io.Reader) {
	must(io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, segmentSize)))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
