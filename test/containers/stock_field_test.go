//go:build field

package containers

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

const stockPom = `<project><modelVersion>4.0.0</modelVersion>
<parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId><version>%s</version></parent>
<groupId>test</groupId><artifactId>shop</artifactId><version>1</version><packaging>%s</packaging>
<properties><java.version>17</java.version></properties>
<dependencies><dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-web</artifactId></dependency></dependencies>
<build><finalName>shop</finalName><plugins>
<plugin><groupId>org.springframework.boot</groupId><artifactId>spring-boot-maven-plugin</artifactId></plugin>
</plugins></build></project>`

const stockApplication = `package shop;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.*;
@SpringBootApplication @RestController
public class Shop {
	@GetMapping("/") public String hello() { return "hello"; }
	public static void main(String[] args) { SpringApplication.run(Shop.class, args).close(); }
}`

func TestStockBootApplicationIsQuiet(t *testing.T) {
	// Maven resolves the libraries, so one checksum pins them all.
	for _, test := range []struct{ version, packaging, libraries string }{
		{"2.7.18", "jar", "ef4ffcc9266d9bdcc8ac425118305dac5be6fcc0dc962c58b329ef4efe714f70"},
		{"3.5.16", "jar", "9a4cbc082a7f23325a28789367416498f4e69f1387d7c6a41c81828d0aacc6a3"},
		{"3.5.16", "war", "73e5e8441003bdcb1d8abe89a06a639555848694bf7f041f05fc40a99b9acd88"},
		{"4.2.0", "jar", "b3b6dd45b0b580818b6195f74c650843c78ed74fb149b5e4f9f79c20f41a4e16"},
	} {
		t.Run(test.version+" "+test.packaging, func(t *testing.T) {
			dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{
				"pom.xml": fmt.Sprintf(stockPom, test.version, test.packaging), "src/main/java/shop/Shop.java": stockApplication,
			})
			runMaven(t, dir)
			target, name := filepath.Join(dir, "target"), "shop."+test.packaging
			sum := sha256.New()
			for _, file := range entriesOf(t, filepath.Join(target, name)) {
				if strings.HasSuffix(file.Name, ".jar") {
					sum.Write(file.Data)
				}
			}
			if got := fmt.Sprintf("%x", sum.Sum(nil)); got != test.libraries {
				t.Errorf("the libraries have SHA-256 %s, but their pin is %s", got, test.libraries)
			}
			wantThrown(t, java(t).Run(t, target, "-jar", name, "--server.port=-1"), "Started Shop")
			gate := "--fail-on=warning"
			if test.version == "2.7.18" {
				gate = "--fail-on=error" // it has unreached code for a newer SnakeYAML and for what Java 11 removed
			}
			wantQuiet(t, target, name, gate)
			if test.packaging == "war" {
				wantPass(t, target, name, "--container", "tomcat")
			}
		})
	}
}
