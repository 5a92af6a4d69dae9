// Command auditor finds what Kubernetes leaves behind.
package main

import (
	"os"
	_ "time/tzdata" // Schedules name zones, and a host may have no database.

	"auditor/cmd/auditor/internal/cli"
)

func main() { os.Exit(cli.Main()) }
