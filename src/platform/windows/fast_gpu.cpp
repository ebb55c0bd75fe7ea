// On a laptop with two GPUs, NVIDIA's and AMD's drivers give the faster to a program that exports these.
extern "C" {
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;
}
