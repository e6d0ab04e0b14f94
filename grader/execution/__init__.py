"""Run notebooks on kernels of their own, within limits, and bring back their answers as plain data."""

from .kernels import Kernels
from .settings import KernelFault, Settings, confinement_problem

__all__ = ["KernelFault", "Kernels", "Settings", "confinement_problem"]
