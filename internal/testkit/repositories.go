package testkit

import "os"

// No result may depend on what the developer has downloaded. This reaches the
// library, the command and the build plugins alike; a test can still name a repository.
func init() {
	if os.Getenv(asCommandVariable) != "" {
		return // the test that started this process has chosen
	}
	if err := os.Setenv("CLDOCTOR_REPOSITORY", "none"); err != nil {
		panic(err)
	}
}
