@echo off
rem Runs the Winnow command line from its archive, on Windows.
setlocal DisableDelayedExpansion

set "winnow_java=java.exe"
if defined JAVA_HOME goto javahome
for %%j in (java.exe) do if not "%%~$PATH:j"=="" set "winnow_java=%%~$PATH:j"
goto check
:javahome
set "winnow_java=%JAVA_HOME:"=%\bin\java.exe"
:check
if not exist "%winnow_java%" goto nojava

rem A command is short, so the quick compiler and the plain collector suit it. The proxy runs for long.
set "winnow_tuning=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
if "%~1"=="proxy" set "winnow_tuning="
if "%~1"=="rejects" set "winnow_tuning=-XX:+UseSerialGC"
rem Java refuses two collectors, and the user's options may name one.
if defined JDK_JAVA_OPTIONS set "winnow_tuning="
if defined JAVA_TOOL_OPTIONS set "winnow_tuning="

"%winnow_java%" %winnow_tuning% --enable-native-access=ALL-UNNAMED -cp "%~dp0..\lib\*;%~dp0..\drivers\*" dev.winnow.cli.Winnow %*
exit /b %ERRORLEVEL%

:nojava
echo winnow: Java 17 or later is needed. Put it on PATH, or set JAVA_HOME. 1>&2
exit /b 1
