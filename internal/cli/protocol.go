package cli

import (
	"github.com/spf13/pflag"

	"routebench/internal/load"
)

func registerProtocol(flags *pflag.FlagSet, protocol *load.Protocol) {
	flags.BoolVar(&protocol.TLS, "tls", false, "speak TLS; subjects get a throwaway certificate")
	flags.BoolVar(&protocol.HTTP2, "http2", false, "speak HTTP/2; without --tls, this is h2c with prior knowledge")
}
