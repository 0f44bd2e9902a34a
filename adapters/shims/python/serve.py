"""Serves the Python program that UNDERSTUDY_SETUP describes, over stdin and stdout."""

from understudy_shim import serving

if __name__ == "__main__":
    serving.main()
