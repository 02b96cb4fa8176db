package convert

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"routebench/internal/importer/source"
)

// curl's options, by what they do. Each is its long name, perhaps a slash and its letter, and = if it takes a value.
const (
	requestOptions = `request/X= header/H= url= url-query= get/G head/I user/u= cookie/b= user-agent/A= referer/e= range/r= oauth2-bearer= compressed
		data/d= data-ascii= data-raw= data-binary= data-urlencode= json= form/F= form-string= upload-file/T= globoff/g`
	signingOptions    = `digest ntlm negotiate anyauth aws-sigv4= netrc/n netrc-file=`
	connectionOptions = `insecure/k cacert= capath= cert/E= cert-type= key= key-type= pass= unix-socket= proxy/x= proxy-user/U= noproxy= resolve= connect-to=
		interface= location/L location-trusted max-redirs= http2 http2-prior-knowledge http3 tlsv1.2 tlsv1.3 ciphers=`
	idleOptions = `silent/s show-error/S verbose/v include/i show-headers fail/f fail-with-body output/o= remote-name/O remote-header-name/J write-out/w= dump-header/D=
		no-buffer/N progress-bar/# no-progress-meter max-time/m= connect-timeout= retry= retry-delay= retry-max-time= retry-all-errors retry-connrefused limit-rate=
		cookie-jar/c= http1.0/0 http1.1 ipv4/4 ipv6/6 basic path-as-is raw trace= trace-ascii= disable/q no-keepalive`
)

type curlOption struct {
	group, name string
	value       Text
}

// curlFlags keeps the group of each option as its usage.
func curlFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("curl", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, group := range []string{requestOptions, signingOptions, connectionOptions, idleOptions} {
		for spelled := range strings.FieldsSeq(group) {
			spelled, takesValue := strings.CutSuffix(spelled, "=")
			name, letter, _ := strings.Cut(spelled, "/")
			if flags.StringP(name, letter, "", group); !takesValue {
				flags.Lookup(name).NoOptDefVal = "true"
			}
		}
	}
	return flags
}

// parseOptions gives a bare URL as the option url.
func parseOptions(flags *pflag.FlagSet, words []Text) (options []curlOption, err error) {
	if len(words) == 0 { // for which flags would keep the last command's URLs
		return nil, nil
	}
	args := make([]string, len(words))
	for i, word := range words {
		args[i] = string(word)
	}
	err = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		options = append(options, curlOption{flag.Usage, flag.Name, Text(value)})
		return nil
	})
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return nil, fmt.Errorf("curl's option %s cannot be converted; remove it", source.Quote(unknown.GetSpecifiedName()))
	} else if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return nil, fmt.Errorf(`--%s has no value; add it, or end the line with \ if it goes on below`, bare.GetFlag().Name)
	} else if err != nil { // which would quote a value
		return nil, errors.New("curl would not send a request with these options; correct them")
	}
	for _, url := range flags.Args() {
		options = append(options, curlOption{requestOptions, "url", Text(url)})
	}
	return options, nil
}
