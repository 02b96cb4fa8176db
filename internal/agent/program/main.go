// Program is the agent as routebench builds it for another machine.
package main

import (
	"fmt"
	"log"
	"os"

	"routebench/internal/agent"
)

func main() {
	fmt.Println(agent.Ready)
	if err := agent.Serve(agent.Joined{Reader: os.Stdin, WriteCloser: os.Stdout}); err != nil {
		log.Fatal(err)
	}
}
