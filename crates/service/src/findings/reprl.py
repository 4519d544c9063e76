# Runs files one after another in a shell that was built for Fuzzilli: reprl.py FILE... -- SHELL [ARG...]
import os, struct, subprocess, sys, tempfile

split = sys.argv.index("--")
(orders, tell), (hear, answers), script = os.pipe(), os.pipe(), os.memfd_create("script")
os.ftruncate(script, 16 << 20)
for number, descriptor in enumerate([orders, answers, script, 1], 100):
    os.dup2(descriptor, number)
with tempfile.NamedTemporaryFile(dir="/dev/shm") as coverage:
    coverage.truncate(4 << 20)
    os.environ["SHM_ID"] = "/" + os.path.basename(coverage.name)
    shell = subprocess.Popen(sys.argv[split + 1 :], pass_fds=range(100, 104))
    os.close(answers), os.close(101)
    os.write(tell, os.read(hear, 4))
    for name in sys.argv[1:split]:
        os.lseek(script, 0, os.SEEK_SET)
        os.write(tell, b"exec" + struct.pack("Q", os.pwrite(script, open(name, "rb").read(), 0)))
        if not os.read(hear, 12):
            sys.exit(f"{name}: the shell died with status {shell.wait()}")
    shell.kill()
