<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.foghorn</groupId>
    <artifactId>foghorn</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>foghorn-protocol</artifactId>
  <description>Messages, codecs and state machines, with no I/O</description>

  <dependencies>
    <dependency>
      <groupId>dev.foghorn</groupId>
      <artifactId>foghorn-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Fuzzes each decoder for a few seconds. Jazzer can fuzz only one target in a JVM. -->
    <profile>
      <id>fuzz</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>fuzz</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <test>*Fuzz</test>
                  <reuseForks>false</reuseForks>
                  <redirectTestOutputToFile>true</redirectTestOutputToFile>
                  <workingDirectory>${project.build.directory}</workingDirectory>
                  <systemPropertyVariables>
                    <!-- libFuzzer's command line. Its progress report would flood the build's log. -->
                    <jazzer.internal.arg.0>jazzer</jazzer.internal.arg.0>
                    <jazzer.internal.arg.1>-verbosity=0</jazzer.internal.arg.1>
                  </systemPropertyVariables>
                  <environmentVariables>
                    <JAZZER_FUZZ>1</JAZZER_FUZZ>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
