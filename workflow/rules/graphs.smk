rule links:
    """Predict held-out edges."""
    input:
        inputs_of("links"),
    output:
        result_of("links"),
    log:
        log_of("links"),
    conda:
        ENVIRONMENT
    resources:
        gpu=gpus_of("links"),
    message:
        "{wildcards.job}"
    shell:
        RUN_JOB


rule clusters:
    """Embed a whole graph and cluster its nodes."""
    input:
        inputs_of("clusters"),
    output:
        result_of("clusters"),
    log:
        log_of("clusters"),
    conda:
        ENVIRONMENT
    resources:
        gpu=gpus_of("clusters"),
    message:
        "{wildcards.job}"
    shell:
        RUN_JOB
